#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace quell::test {

// Runs `check` once for each instruction set that is both compiled in and present.
template <typename Check>
void ForEachTarget(Check check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace quell::test
