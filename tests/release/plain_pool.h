// Stands in for oneTBB under ThreadSanitizer, which cannot see how the prebuilt scheduler hands work from thread to
// thread and would call every hand-over a race. It orders only what oneTBB promises to order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <type_traits>
#include <vector>

namespace tbb {

namespace info {
inline int default_concurrency() { return 3; }
}  // namespace info

inline std::atomic<int> pool_size = info::default_concurrency();

class global_control {
 public:
  enum parameter { max_allowed_parallelism };

  global_control(parameter /*which*/, std::size_t threads) : before_(pool_size.exchange(static_cast<int>(threads))) {}
  ~global_control() { pool_size = before_; }

 private:
  int before_;
};

class task_arena {
 public:
  static constexpr int automatic = -1;

  explicit task_arena(int threads) : threads_(threads == automatic ? info::default_concurrency() : threads) {}

  auto execute(const auto& work) const {
    const global_control limit(global_control::max_allowed_parallelism, threads_);
    return work();
  }

 private:
  int threads_;
};

namespace this_task_arena {
inline int max_concurrency() { return pool_size.load(std::memory_order_relaxed); }
}  // namespace this_task_arena

inline void on_each_thread(const std::function<void()>& work) {
  std::vector<std::future<void>> others;
  for (int i = 1; i < this_task_arena::max_concurrency(); ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

struct static_partitioner {};

template <typename Index>
void parallel_for(Index first, Index last, Index step, const auto& body) {
  std::atomic<Index> next = first;
  on_each_thread([&] {
    for (Index i; (i = next.fetch_add(step, std::memory_order_relaxed)) < last;) body(i);
  });
}

template <typename Index>
void parallel_for(Index first, Index last, const auto& body, static_partitioner /*how*/ = {}) {
  parallel_for<Index>(first, last, 1, body);
}

void parallel_for_each(auto&& range, const auto& body) {
  parallel_for<int>(0, std::ssize(range), [&](int i) { body(*std::next(range.begin(), i)); });
}

void parallel_invoke(const auto&... bodies) {
  const std::vector<std::function<void()>> all{std::cref(bodies)...};
  parallel_for_each(all, [](const auto& body) { body(); });
}

enum class filter_mode { parallel, serial_in_order };

struct flow_control {
  bool stopped = false;

  void stop() { stopped = true; }
};

struct Stage {
  using Item = std::shared_ptr<void>;

  filter_mode mode;
  std::function<Item(const Item&, flow_control&)> run;
};

inline std::vector<Stage> operator&(std::vector<Stage> first, const std::vector<Stage>& then) {
  first.insert(first.end(), then.begin(), then.end());
  return first;
}

template <typename In, typename Out>
std::vector<Stage> make_filter(filter_mode mode, const auto& body) {
  const auto run = [body](const Stage::Item& item, [[maybe_unused]] flow_control& flow) -> Stage::Item {
    if constexpr (std::is_void_v<In>) {
      return std::make_shared<Out>(body(flow));
    } else if constexpr (std::is_void_v<Out>) {
      body(std::move(*static_cast<In*>(item.get())));
      return nullptr;
    } else {
      return std::make_shared<Out>(body(std::move(*static_cast<In*>(item.get()))));
    }
  };
  return {{mode, run}};
}

// Lets items through a serial stage in the order of their numbers, even those that only pass.
class Turnstile {
 public:
  void pass(int number, const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    turned_.wait(lock, [&] { return next_ == number; });
    work();
    ++next_;
    turned_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable turned_;
  int next_ = 0;
};

inline void parallel_pipeline(std::size_t most_items, const std::vector<Stage>& stages) {
  std::vector<Turnstile> turnstiles(stages.size());
  std::atomic<int> items = 0;
  std::atomic<std::size_t> carriers = 0;
  std::atomic<bool> over = false;
  on_each_thread([&] {
    if (carriers.fetch_add(1, std::memory_order_relaxed) >= most_items) return;
    std::exception_ptr failure;
    while (!over.load(std::memory_order_relaxed)) {
      const int number = items.fetch_add(1, std::memory_order_relaxed);
      Stage::Item item;
      flow_control flow;
      for (std::size_t i = 0; i < stages.size(); ++i) {
        const auto work = [&] {
          if (i == 0 && over.load(std::memory_order_relaxed)) flow.stop();
          try {
            if (!flow.stopped) item = stages[i].run(item, flow);
          } catch (...) {
            failure = std::current_exception();
            flow.stop();
          }
          if (flow.stopped) over.store(true, std::memory_order_relaxed);
        };
        stages[i].mode == filter_mode::parallel ? work() : turnstiles[i].pass(number, work);
      }
    }
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace tbb
