// What the C++ library makes of raw BGR frames on standard input, for test_vision.py to hold egotrack.vision to.
// Usage: vision_reference WIDTH HEIGHT LEFT TOP. The seed and the target are the square of 64 pixels there.
#include <egotrack/api/follower.h>
#include <egotrack/matching/deep_matcher.h>

#include <iostream>

int main(int /*argc*/, char** argv) try {
  using namespace egotrack;
  const int width = std::stoi(argv[1]), height = std::stoi(argv[2]);
  const int left = std::stoi(argv[3]), top = std::stoi(argv[4]);
  std::vector<std::uint8_t> pixels(3UL * width * height);
  const PixelView frame{pixels.data(), width, height, 3UL * width};
  const auto read = [&] { return std::cin.read(reinterpret_cast<char*>(pixels.data()), pixels.size()).good(); };

  read();
  const Seed seed = cut_seed(describe(frame), left, top, 64);
  const Query query{&seed};
  api::Follower follower(frame, {1.0 * left, 1.0 * top, 64, 64}, {.learner = "struck"});
  std::cout.precision(17);
  for (int number = 1; read(); ++number) {
    const Peak peak = make_deep_matcher(Device::cpu)->search(describe(frame), {&query, 1})[0][0];
    const Followed followed = follower.update(frame, number / 25.0);
    const Box& box = followed.box;
    for (const double value : {1.0 * peak.score, peak.centre.x, peak.centre.y, peak.size, box.left, box.top, box.width,
                               box.height, 1.0 * followed.score}) {
      std::cout << value << ' ';
    }
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
