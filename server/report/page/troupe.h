#pragma once

#include <vector>

#include "server/report/page/document.h"
#include "server/report/page/frames.h"
#include "server/report/page/lattice.h"

namespace skulk::page {

// Hiders to replay: when each is hidden, and where it is at each frame.
class Troupe {
 public:
  Troupe(const Frames& frames, size_t size) : frames_(frames), hiders_(size) {}

  size_t size() const { return hiders_.size(); }

  // Each hider's steps must come in order, but only its first and last and the frames' are needed.
  // It is found at the step after its last.
  void Record(size_t hider, int step, Point place);

  // As TroupeData in web/kit/types.js. Each hider must have been recorded.
  Json Embed(const Lattice& lattice, Document& document) const;

 private:
  struct Hider {
    int first_step = 0;
    int last_step = 0;
    Polyline places;  // By frame, up to the one that shows its last step or a later.
  };

  Frames frames_;
  std::vector<Hider> hiders_;
};

}  // namespace skulk::page
