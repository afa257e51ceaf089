#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

namespace egotrack::review {

struct Request {
  bool posted = false;
  std::string path;  // What follows the secret, such as "photo/0/17".
  std::string body;
};

struct Reply {
  std::string type, body;
  int status = 200;

  static Reply json(std::string body) { return {"application/json", std::move(body)}; }
  static Reply refusal(int status, std::string why) { return {"text/plain; charset=utf-8", std::move(why), status}; }
  static Reply missing() { return refusal(404, "There is no such thing in this study."); }
};

// What it throws becomes a refusal with that message.
using Handler = std::function<Reply(const Request&)>;

// Serves one user's browser, from its making until its end. It listens on loopback alone, and passes on only those
// requests that know its secret and come from no other site.
class Server {
 public:
  // Port 0 takes any free one. Throws Error if the port is taken.
  Server(int port, const std::string& content_policy, Handler handler);
  ~Server();

  const std::string& address() const;  // With the secret.

  // Runs the handler, on the calling thread, for the next request. False if none comes in time.
  bool serve_one(std::chrono::milliseconds patience);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace egotrack::review
