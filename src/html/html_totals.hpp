// Views of a whole run whose size is bounded, however large the run.
#pragma once

#include "html/html_page.hpp"
#include "recording/recording.hpp"

namespace hopsim::html {

// For groups of tasks and equal intervals up to `end`, the share of each activity.
Json overview_json(const Recording& recording, Duration end);

// The messages and bytes between groups of tasks.
Json matrix_json(const Recording& recording);

// How much the busiest channels were held in equal intervals.
Json channels_json(const Platform& platform, const ChannelOccupancy& occupancy);

}  // namespace hopsim::html
