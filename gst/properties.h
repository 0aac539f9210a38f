#pragma once

#include <glib-object.h>

namespace quell::gst {

// One property for each row of the library's settings table, and the element's own.
void InstallProperties(GObjectClass* object_class);

}  // namespace quell::gst
