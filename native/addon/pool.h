// Threads that are started as they are needed, up to a bound, and then kept.
#pragma once

#include "old_libstdcxx.h"
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

class Pool {
public:
  struct Task {
    std::function<void()> work;
    unsigned running = 0;
  };

  explicit Pool(unsigned most) : most_(most) {}

  ~Pool() {
    {
      const Lock lock(mutex_);
      is_closing_ = true;
    }
    posted_.notify_all();
    for (std::thread &thread : threads_) thread.join();
  }

  // Queues the task `times` times, to be withdrawn before it goes. Returns false, and queues
  // nothing, if the system has not one thread to give.
  bool Post(Task &task, size_t times) {
    const Lock lock(mutex_);
    try {
      while (threads_.size() < std::min<size_t>(most_, busy_ + queue_.size() + times)) {
        threads_.emplace_back([this] { Serve(); });
      }
    } catch (const std::system_error &) {
      if (threads_.empty()) return false;
    }
    for (; times; times--) queue_.push_back(&task), posted_.notify_one();
    return true;
  }

  // Drops the runs that have not begun, and waits for the others.
  void Withdraw(Task &task) {
    Lock lock(mutex_);
    queue_.erase(std::remove(queue_.begin(), queue_.end(), &task), queue_.end());
    finished_.wait(lock, [&] { return !task.running; });
  }

private:
  using Lock = std::unique_lock<std::mutex>;

  void Serve() {
    for (Lock lock(mutex_);; finished_.notify_all()) {
      posted_.wait(lock, [this] { return is_closing_ || !queue_.empty(); });
      if (queue_.empty()) return;
      Task &task = *queue_.front();
      queue_.pop_front();
      task.running++, busy_++;
      lock.unlock();
      task.work();
      lock.lock();
      task.running--, busy_--;
    }
  }

  const unsigned most_;
  unsigned busy_ = 0;
  bool is_closing_ = false;
  std::mutex mutex_;
  std::condition_variable posted_, finished_;
  std::deque<Task *> queue_;
  std::vector<std::thread> threads_;
};

// A job is a whole operation. There is room for more than the cores, so that a few long ones do not
// hold up the short. Helpers share out the tasks of whichever jobs ask.
struct Pools {
  Pool jobs{std::max(16u, std::thread::hardware_concurrency())};
  Pool helpers{std::max(2u, std::thread::hardware_concurrency())};
};
