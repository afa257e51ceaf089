#include "egotrack/output/page.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "egotrack/output/page/report_script.h"
#include "egotrack/output/page/shared_script.h"
#include "egotrack/output/page/shared_style.h"

namespace egotrack {
namespace {

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

std::string by_hash(std::string_view text) {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  SHA256(bytes_of(text), text.size(), reinterpret_cast<unsigned char*>(hash.data()));
  return "'sha256-" + base64(hash) + "'";
}

}  // namespace

// With trusted types required and none allowed, the browser refuses to turn any text into markup.
Page::Page(std::string_view script, std::string_view style, std::string_view sources)
    : script_(std::string(kSharedScript).append(script)),
      style_(std::string(kSharedStyle).append(style)),
      policy_(
          "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; "
          "trusted-types 'none'; script-src " +
          by_hash(script_) + "; style-src " + by_hash(style_) + "; " + std::string(sources)) {}

std::string Page::opening() const {
  return R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content=")" +
         policy_ + R"(">
<title>egotrack</title>
<link rel="icon" href="data:,">
<style>)" +
         style_ + R"(</style>
<body>
<noscript>This page needs JavaScript. The study's tables hold the same numbers.</noscript>
)";
}

std::string Page::closing() const { return "<script>" + script_ + "</script>\n"; }

Page report_page() { return {kReportScript, "", "img-src data:"}; }

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');  // The encoder ends with a NUL, which lands on the string's own.
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes_of(bytes), bytes.size());
  return text;
}

}  // namespace egotrack
