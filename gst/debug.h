#pragma once

#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN(gst_noise_suppress_debug);
#define GST_CAT_DEFAULT gst_noise_suppress_debug
