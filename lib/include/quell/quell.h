/* Quell's C API: removes noise from one stream of speech.
 *
 *     quell_suppressor *suppressor = quell_create();
 *     quell_set(suppressor, "max-attenuation", 15);
 *     if (quell_configure(suppressor, 48000, 1, 0) != QUELL_OK)
 *       fprintf(stderr, "%s\n", quell_last_error());
 *
 *     quell_process_s16(suppressor, samples, frames);     // in the audio callback
 *
 *     quell_drain_s16(suppressor, tail, quell_delay(suppressor));
 *     quell_destroy(suppressor);
 *
 * Settings and meters may be used from any thread at any time, and never block the audio thread.
 * The other calls belong to one thread at a time. Processing, draining, flushing and resetting do
 * not allocate, lock or do I/O. No pointer may be NULL unless that is said. */
#ifndef QUELL_QUELL_H_
#define QUELL_QUELL_H_

#include <stddef.h>
#include <stdint.h>

#include "quell/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct quell_suppressor quell_suppressor;

typedef enum quell_status {
  QUELL_OK = 0,
  QUELL_UNKNOWN_SETTING = -1,
  QUELL_BAD_VALUE = -2,
  QUELL_BAD_FORMAT = -3,
  QUELL_NOT_CONFIGURED = -4,
  QUELL_PARTIAL_HOP = -5,
  QUELL_BAD_PRESET = -6,
  QUELL_OUT_OF_MEMORY = -7
} quell_status;

/* What a status means, in general. */
QUELL_API const char* quell_status_message(quell_status status);
/* Why this thread's last failed call to set, get, load or configure failed, with names and
 * ranges. Valid until the next such failure on the thread. */
QUELL_API const char* quell_last_error(void);

/* A suppressor with the default settings, or NULL if memory ran out. */
QUELL_API quell_suppressor* quell_create(void);
/* Accepts NULL. */
QUELL_API void quell_destroy(quell_suppressor* suppressor);

/* Settings have the names of the element's properties. A boolean is 0 or 1, and a choice is its
 * index. A change takes effect at the next hop; one of "latency", at the next quell_configure.
 * After a failure the old value stays. */
QUELL_API quell_status quell_set(quell_suppressor* suppressor, const char* name, double value);
/* The same with text as a launch line has it: "0.9", "true", "imcra". */
QUELL_API quell_status quell_set_text(quell_suppressor* suppressor, const char* name,
                                      const char* text);
QUELL_API quell_status quell_get(const quell_suppressor* suppressor, const char* name,
                                 double* value);
/* The name of each setting in turn; NULL past the last. */
QUELL_API const char* quell_setting_name(size_t index);
/* Replaces all settings by a preset's, or none. `file` may be NULL: then the built-in presets and
 * GStreamer's usual places are searched. */
QUELL_API quell_status quell_load_preset(quell_suppressor* suppressor, const char* name,
                                         const char* file);

/* A flag for quell_configure: every block will be a multiple of quell_hop() frames. That saves one
 * hop of delay. */
#define QUELL_WHOLE_HOPS 1u

/* Allocates for a stream of 8000 to 192000 Hz and 1 to 64 channels, and discards any held audio.
 * The noise estimate is kept if rate and channels stay. */
QUELL_API quell_status quell_configure(quell_suppressor* suppressor, int rate, int channels,
                                       unsigned flags);
/* Frames by which the output lags the input. A frame is one sample of every channel. */
QUELL_API size_t quell_delay(const quell_suppressor* suppressor);
/* Frames between two spectra. */
QUELL_API size_t quell_hop(const quell_suppressor* suppressor);

/* Each replaces a block of any size by the cleaned audio of quell_delay() frames earlier. Floats
 * have full scale at 1; one that is not finite or lies beyond 65536 counts as 0. Integers saturate.
 * `samples` is interleaved; `planes` has one pointer per channel. */
QUELL_API quell_status quell_process_f32(quell_suppressor* suppressor, float* samples,
                                         size_t frames);
QUELL_API quell_status quell_process_s16(quell_suppressor* suppressor, int16_t* samples,
                                         size_t frames);
QUELL_API quell_status quell_process_planar_f32(quell_suppressor* suppressor, float* const* planes,
                                                size_t frames);
QUELL_API quell_status quell_process_planar_s16(quell_suppressor* suppressor,
                                                int16_t* const* planes, size_t frames);

/* Each ends a stream: writes the audio still held, then acts like quell_flush. `frames` must be
 * quell_delay(). */
QUELL_API quell_status quell_drain_f32(quell_suppressor* suppressor, float* samples, size_t frames);
QUELL_API quell_status quell_drain_s16(quell_suppressor* suppressor, int16_t* samples,
                                       size_t frames);
QUELL_API quell_status quell_drain_planar_f32(quell_suppressor* suppressor, float* const* planes,
                                              size_t frames);
QUELL_API quell_status quell_drain_planar_s16(quell_suppressor* suppressor, int16_t* const* planes,
                                              size_t frames);

/* Discards the held audio and keeps the noise estimate. */
QUELL_API void quell_flush(quell_suppressor* suppressor);
/* Discards the held audio and forgets the noise. */
QUELL_API void quell_reset(quell_suppressor* suppressor);

/* What the suppressor last saw in its input. The values are always finite. */
typedef struct quell_meters {
  double voice_probability; /* 0 to 1; above 0.5 someone is speaking */
  double noise_level;       /* dBFS; -127 in silence */
  double snr;               /* dB: recent speech over the noise */
} quell_meters;

QUELL_API quell_meters quell_get_meters(const quell_suppressor* suppressor);

#ifdef __cplusplus
}
#endif

#endif /* QUELL_QUELL_H_ */
