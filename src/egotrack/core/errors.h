#pragma once

#include <stdexcept>

namespace egotrack {

// A failure that the user can act on. The message is one line: the file or option, the cause and the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The request itself is wrong, such as an option outside its range.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace egotrack
