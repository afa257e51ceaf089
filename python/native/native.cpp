// Lends NumPy arrays to the library, with the GIL freed. egotrack/vision.py gives the results their names and types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <climits>
#include <format>

#include "egotrack/api/follower.h"
#include "egotrack/matching/deep_matcher.h"

namespace egotrack {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

// Its type is checked by hand: left to nanobind, a wrong one would be converted, which is a copy.
using Array = nb::ndarray<nb::ro, nb::device::cpu>;
using Mask = nb::ndarray<const bool, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using Numbers = std::array<double, 4>;

PixelView pixels_of(const Array& array) {
  if (array.dtype() != nb::dtype<std::uint8_t>()) throw nb::type_error("a picture must have the dtype uint8");
  if (array.ndim() != 3 || array.shape(2) != 3 || array.size() == 0 ||
      std::max(array.shape(0), array.shape(1)) > INT_MAX) {
    std::string shape;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis)
      shape += std::format("{}{}", axis > 0 ? ", " : "", array.shape(axis));
    throw std::invalid_argument(std::format("a picture must have the shape (height, width, 3), got ({})", shape));
  }
  const int height = array.shape(0), width = array.shape(1);
  if (array.stride(2) != 1 || array.stride(1) != 3 || array.stride(0) < 3L * width) {
    throw std::invalid_argument(
        "a picture's rows must each be contiguous, and in order. Pass numpy.ascontiguousarray(picture)");
  }
  return {static_cast<const std::uint8_t*>(array.data()), width, height, static_cast<std::size_t>(array.stride(0))};
}

std::span<const std::uint8_t> bytes_of(const Mask& mask, WindowGrid grid) {
  if (mask.shape(0) != grid.rows || mask.shape(1) != grid.columns) {
    throw std::invalid_argument(std::format("a mask must have the grid's shape, ({}, {}), got ({}, {})", grid.rows,
                                            grid.columns, mask.shape(0), mask.shape(1)));
  }
  return {reinterpret_cast<const std::uint8_t*>(mask.data()), mask.size()};
}

std::vector<Numbers> search(const Descriptor& picture, const Seed& seed, const std::optional<Mask>& mask, int peaks) {
  Query query{.seed = &seed, .peaks = peaks};
  if (mask) query.mask = bytes_of(*mask, window_grid(picture.width, picture.height, seed.side));
  const auto answers = make_deep_matcher(Device::cpu)->search(picture, {&query, 1});
  std::vector<Numbers> found;
  for (const Peak& peak : answers.front()) found.push_back({peak.score, peak.centre.x, peak.centre.y, peak.size});
  return found;
}

using Row = std::tuple<std::string, Numbers, float, float>;

Row row_of(const Followed& followed) {
  const Box& box = followed.box;
  return {name_of(followed.state), {box.left, box.top, box.width, box.height}, followed.score, followed.confidence};
}

void raise_as(const char* name, const Error& error) {
  // A message may name a file, which need not be UTF-8.
  const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
  PyErr_SetObject(nb::module_::import_("egotrack").attr(name).ptr(), message.ptr());
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const UsageError& error) {
    raise_as("UsageError", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

void define(nb::module_& module) {
  // Arrays are taken by reference, so that they are let go only once the GIL is held again.
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::register_exception_translator(translate);

  nb::class_<Descriptor>(module, "Descriptor")
      .def("search", search, "seed"_a, "mask"_a.noconvert().none(), "peaks"_a, without_gil)
      .def("grid", [](const Descriptor& picture, const Seed& seed) {
        const WindowGrid grid = window_grid(picture.width, picture.height, seed.side);
        return std::tuple(grid.rows, grid.columns, grid.step);
      });
  nb::class_<Seed>(module, "Seed").def_ro("side", &Seed::side);
  module.def("describe", [](const Array& picture) { return describe(pixels_of(picture)); }, without_gil);
  module.def("cut_seed", cut_seed, without_gil);

  nb::class_<api::Follower>(module, "Follower")
      .def(
          "__init__",
          [](api::Follower* follower, const Array& first, Numbers box, const std::string& learner,
             const std::string& models, bool gate, bool scale, bool steer) {
            new (follower) api::Follower(pixels_of(first), {box[0], box[1], box[2], box[3]},
                                         {learner, models, {gate, scale, steer}});
          },
          without_gil)
      .def(
          "update",
          [](api::Follower& follower, const Array& frame, double elapsed_s) {
            return row_of(follower.update(pixels_of(frame), elapsed_s));
          },
          without_gil)
      .def(
          "history",
          [](const api::Follower& follower) {
            std::vector<Row> rows;
            std::ranges::transform(follower.history(), std::back_inserter(rows), row_of);
            return rows;
          },
          without_gil);
}

}  // namespace
}  // namespace egotrack

NB_MODULE(_native, module) { egotrack::define(module); }
