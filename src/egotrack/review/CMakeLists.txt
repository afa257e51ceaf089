find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
egotrack_layer(review PUBLIC egotrack_output PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto Threads::Threads)
target_compile_options(egotrack_review PRIVATE -O1)  # Most of it is cpp-httplib and JSON, which are slow to compile.

egotrack_page_text(review review_style.h kReviewStyle review.css)
egotrack_page_text(review review_script.h kReviewScript
  keys.js chooser.js corrections.js selection.js stage.js questions.js check.js review.js)
