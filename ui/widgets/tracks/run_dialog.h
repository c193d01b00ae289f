#pragma once

#include "protocol/bus.h"
#include "protocol/tracks.h"

#include <QWidget>

namespace slop::ui {

/// Asks how the track is to be reviewed, and runs it. Returns at once.
void askToRunTrack(const Client& client, QWidget* parent, const TrackSummary& track);

} // namespace slop::ui
