#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "egotrack/core/box.h"

namespace egotrack {

static_assert(std::endian::native == std::endian::little, "A study's vectors are little-endian.");

// Stored as their bytes, or as NULL if there are none.
struct Blob {
  std::span<const std::byte> bytes;

  template <typename Values>
  static Blob of(const Values& values) {
    return {std::as_bytes(std::span(values))};
  }
};

// A statement that takes and gives the project's own types. A box fills four parameters or columns, which
// are NULL if it is empty.
class Sql {
 public:
  Sql(const SQLite::Database& database, const char* text) : statement_(database, text) {}

  // Starts it anew with these parameters.
  template <typename... Values>
  Sql& with(const Values&... values) {
    statement_.reset();
    parameter_ = 0;
    (bind(values), ...);
    return *this;
  }

  template <typename... Values>
  void run(const Values&... values) {
    with(values...).statement_.exec();
  }

  bool next_row() {
    column_ = 0;
    return statement_.executeStep();
  }

  // The row's next column.
  template <typename T>
  T read() {
    if constexpr (std::is_same_v<T, Box>) {
      return {read<double>(), read<double>(), read<double>(), read<double>()};
    } else {
      return convert(statement_.getColumn(column_++), std::type_identity<T>{});
    }
  }

  // The first column of the first row, or T{} if there is no row.
  template <typename T>
  T value() {
    return next_row() ? read<T>() : T{};
  }

  // The first column of every row.
  template <typename T>
  std::vector<T> values() {
    std::vector<T> all;
    while (next_row()) all.push_back(read<T>());
    return all;
  }

 private:
  template <typename T>
  void bind(const T& value) {
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      statement_.bind(++parameter_, static_cast<std::int64_t>(value));
    } else {
      statement_.bind(++parameter_, value);
    }
  }
  template <typename T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : statement_.bind(++parameter_);
  }
  void bind(const Blob& blob) {
    if (blob.bytes.empty()) return statement_.bind(++parameter_);
    statement_.bind(++parameter_, blob.bytes.data(), static_cast<int>(blob.bytes.size()));
  }
  void bind(const Box& box) {
    for (const double number : {box.left, box.top, box.width, box.height}) {
      bind(box.empty() ? std::nullopt : std::optional(number));
    }
  }

  template <typename T>
  static T convert(const SQLite::Column& column, std::type_identity<T> /*type*/) {
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      return static_cast<T>(column.getInt64());
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(column.getDouble());
    } else {
      return column.getString();
    }
  }
  template <typename T>
  static std::optional<T> convert(const SQLite::Column& column, std::type_identity<std::optional<T>> /*type*/) {
    return column.isNull() ? std::nullopt : std::optional(convert(column, std::type_identity<T>{}));
  }
  template <typename T>
  static std::vector<T> convert(const SQLite::Column& column, std::type_identity<std::vector<T>> /*type*/) {
    std::vector<T> values(column.getBytes() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), column.getBlob(), values.size() * sizeof(T));
    return values;
  }

  SQLite::Statement statement_;
  int parameter_ = 0, column_ = 0;
};

}  // namespace egotrack
