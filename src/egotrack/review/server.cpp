#include "egotrack/review/server.h"

// The library matches paths by std::regex, whose stack grows with their length.
#define CPPHTTPLIB_REQUEST_URI_MAX_LENGTH 512
#include <httplib.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>
#include <condition_variable>
#include <format>
#include <future>
#include <mutex>
#include <optional>
#include <queue>
#include <thread>
#include <utility>

#include "egotrack/core/errors.h"

namespace egotrack::review {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kLongestBody = 4 << 20;

std::string new_secret() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("The system gave no random numbers for the address.");
  std::string secret;
  for (const unsigned char byte : bytes) secret += std::format("{:02x}", byte);
  return secret;
}

void send(Reply reply, httplib::Response& response) {
  response.status = reply.status;
  response.set_content(std::move(reply.body), reply.type);
}

}  // namespace

struct Server::Parts {
  std::optional<Reply> refusal_of(const httplib::Request& request) const {
    // A site whose name was made to point at this machine still sends that name.
    const std::string host = request.get_header_value("Host");
    if (host != std::format("{}:{}", kLoopback, port) && host != std::format("localhost:{}", port)) {
      return Reply::refusal(403, "This page answers only to the address that egotrack review printed.");
    }
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
      return Reply::refusal(403, "This page answers to no other site.");
    }
    if (request.path.size() < root.size() || CRYPTO_memcmp(request.path.data(), root.data(), root.size()) != 0) {
      return Reply::refusal(403, "Use the whole address that egotrack review printed. It is new at each start.");
    }
    // Another site's form cannot send this type.
    if (request.method == "POST" && request.get_header_value("Content-Type") != "application/json") {
      return Reply::refusal(415, "A change must be sent as JSON.");
    }
    return {};
  }

  Reply handle(const httplib::Request& request) const try {
    return handler({request.method == "POST", request.path.substr(root.size()), request.body});
  } catch (const UsageError& error) {
    return Reply::refusal(400, error.what());
  } catch (const std::exception& error) {
    return Reply::refusal(500, error.what());
  }

  // Waits for serve_one().
  Reply answer(const httplib::Request& request) {
    std::packaged_task<Reply()> task([&] { return handle(request); });
    std::future<Reply> reply = task.get_future();
    if (const std::scoped_lock lock(mutex); !stopping) waiting.push(std::exchange(task, {}));
    task = {};  // One that is dropped unrun gives a future_error.
    arrival.notify_one();
    try {
      return reply.get();
    } catch (const std::future_error&) {
      return Reply::refusal(503, "egotrack review is stopping.");
    }
  }

  Handler handler;
  std::string root = "/" + new_secret() + "/";
  int port = 0;
  std::string address;

  std::mutex mutex;
  std::condition_variable arrival;
  std::queue<std::packaged_task<Reply()>> waiting;
  bool stopping = false;

  httplib::Server http;
  std::jthread listener;
};

Server::Server(int port, const std::string& content_policy, Handler handler) : parts_(std::make_unique<Parts>()) {
  Parts& parts = *parts_;
  httplib::Server& http = parts.http;
  parts.handler = std::move(handler);
  http.set_default_headers({{"Content-Security-Policy", content_policy + "; frame-ancestors 'none'"},
                            {"Cache-Control", "no-store"},  // No face is left in the browser's cache.
                            {"Cross-Origin-Opener-Policy", "same-origin"},
                            {"Cross-Origin-Resource-Policy", "same-origin"},
                            {"Referrer-Policy", "same-origin"},
                            {"X-Content-Type-Options", "nosniff"}});
  // The library's default, SO_REUSEPORT, would let a second review share the port and take half of the requests.
  http.set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  http.set_tcp_nodelay(true).set_payload_max_length(kLongestBody).set_keep_alive_timeout(1);

  // Not before routing, where the unread body of a refused request could be taken for the next request.
  const auto serve = [&parts](const httplib::Request& request, httplib::Response& response) {
    std::optional<Reply> refusal = parts.refusal_of(request);
    send(refusal ? std::move(*refusal) : parts.answer(request), response);
  };
  http.Get(".*", serve).Post(".*", serve);

  parts.port = port == 0 ? http.bind_to_any_port(kLoopback) : http.bind_to_port(kLoopback, port) ? port : -1;
  if (parts.port < 0) throw Error(std::format("Port {} is taken or not allowed. Choose another with --port.", port));
  parts.address = std::format("http://{}:{}{}", kLoopback, parts.port, parts.root);
  parts.listener = std::jthread([&http] { http.listen_after_bind(); });
  http.wait_until_ready();
}

Server::~Server() {
  parts_->http.stop();
  const std::scoped_lock lock(parts_->mutex);
  parts_->stopping = true;
  while (!parts_->waiting.empty()) parts_->waiting.pop();
}

bool Server::serve_one(std::chrono::milliseconds patience) {
  std::unique_lock lock(parts_->mutex);
  if (!parts_->arrival.wait_for(lock, patience, [&] { return !parts_->waiting.empty(); })) return false;
  std::packaged_task<Reply()> task = std::move(parts_->waiting.front());
  parts_->waiting.pop();
  lock.unlock();
  task();
  return true;
}

const std::string& Server::address() const { return parts_->address; }

}  // namespace egotrack::review
