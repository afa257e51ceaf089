#include "egotrack/models/download.h"

#include <curl/curl.h>

#include <array>
#include <cstdlib>
#include <exception>
#include <format>
#include <memory>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

constexpr long kConnectLimitS = 5;  // For a firewall that drops packets. Other ways of being offline fail at once.
constexpr long kStallLimitS = 15, kStallBytesPerS = 1000;
constexpr curl_off_t kLargestBytes = 100'000'000;  // Ten times the largest model.

struct Transfer {
  CURL* curl;
  std::string_view stage;
  const Progress* progress;
  std::string bytes;
  std::exception_ptr stop;  // An exception must not pass through libcurl's frames.
};

std::size_t receive(const char* data, std::size_t /*one*/, std::size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  try {
    transfer.bytes.append(data, size);
    curl_off_t total = 0;
    curl_easy_getinfo(transfer.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    if (total >= 1000) (*transfer.progress)(transfer.stage, transfer.bytes.size() / 1000, total / 1000);
    return size;
  } catch (...) {
    transfer.stop = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
}

}  // namespace

std::string download(const std::string& address, std::string_view stage, const Progress& progress) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  Transfer transfer{curl, stage, &progress};
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl, CURLOPT_URL, address.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  if (const char* certificates = std::getenv("SSL_CERT_FILE")) curl_easy_setopt(curl, CURLOPT_CAINFO, certificates);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "egotrack");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);  // Or a silent name server would outlast the time limit.
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectLimitS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kStallLimitS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, kStallBytesPerS);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, kLargestBytes);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);

  const CURLcode result = curl_easy_perform(curl);
  if (transfer.stop) std::rethrow_exception(transfer.stop);
  if (result != CURLE_OK)
    throw Error(std::format("{} ({}).", address, cause[0] ? cause.data() : curl_easy_strerror(result)));
  return std::move(transfer.bytes);
}

}  // namespace egotrack
