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
 * not allocate, lock or do I/O. No pointer may be NULL unless that is said.
 *
 * While the soname stays, so do these functions, numbers and structs. Settings, choices, meters,
 * sample types and flags are only ever added at the end of their lists. */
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

/* The release of the library that is loaded: "0.2.0". */
QUELL_API const char* quell_version(void);

/* What a status means, in general. */
QUELL_API const char* quell_status_message(quell_status status);
/* Why this thread's last failed call to create, set, get, describe, load or configure failed, with
 * names and ranges. Valid until the next such failure on the thread. The calls for the audio thread
 * (try_set, process and drain) leave it alone: use quell_status_message for them. */
QUELL_API const char* quell_last_error(void);

/* A suppressor with the default settings, or NULL if memory ran out. */
QUELL_API quell_suppressor* quell_create(void);
/* Accepts NULL. */
QUELL_API void quell_destroy(quell_suppressor* suppressor);

/* Settings have the names of the element's properties. A boolean is 0 or 1, and a choice is its
 * index. A change takes effect at the next hop; one of "latency", at the next quell_configure.
 * After a failure the old value stays. */
QUELL_API quell_status quell_set(quell_suppressor* suppressor, const char* name, double value);
/* The same for the audio thread: it never waits or allocates, even when it fails. */
QUELL_API quell_status quell_try_set(quell_suppressor* suppressor, const char* name, double value);
/* quell_set with text as a launch line has it: "0.9", "true", "imcra". */
QUELL_API quell_status quell_set_text(quell_suppressor* suppressor, const char* name,
                                      const char* text);
QUELL_API quell_status quell_get(const quell_suppressor* suppressor, const char* name,
                                 double* value);
/* The name of each setting in turn; NULL past the last. */
QUELL_API const char* quell_setting_name(size_t index);

typedef enum quell_setting_type { QUELL_NUMBER, QUELL_BOOLEAN, QUELL_CHOICE } quell_setting_type;

typedef struct quell_choice {
  const char* name; /* "imcra" */
  const char* description;
} quell_choice;

/* The library owns it, and later releases may add fields at the end. */
typedef struct quell_setting_info {
  const char* name;  /* "max-attenuation" */
  const char* title; /* "Maximum attenuation" */
  const char* description;
  const char* unit; /* "dB", or empty */
  quell_setting_type type;
  double min;
  double max;
  double default_value;
  const quell_choice* choices; /* in the order of their values */
  size_t choice_count;         /* 0 unless the type is QUELL_CHOICE */
} quell_setting_info;

/* NULL if no setting has that name. The result lives as long as the library. */
QUELL_API const quell_setting_info* quell_describe_setting(const char* name);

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

/* Native-endian samples. QUELL_S24 has three bytes, the lowest first. */
typedef enum quell_sample_type {
  QUELL_S16,
  QUELL_S24,
  QUELL_S32,
  QUELL_F32,
  QUELL_F64
} quell_sample_type;

/* The same for any type of sample, from `input` to `output`. The two are the same memory or do not
 * overlap. */
QUELL_API quell_status quell_process(quell_suppressor* suppressor, quell_sample_type type,
                                     const void* input, void* output, size_t frames);
QUELL_API quell_status quell_process_planar(quell_suppressor* suppressor, quell_sample_type type,
                                            const void* const* input, void* const* output,
                                            size_t frames);

/* Each ends a stream: writes the audio still held, then acts like quell_flush. `frames` must be
 * quell_delay(). */
QUELL_API quell_status quell_drain(quell_suppressor* suppressor, quell_sample_type type,
                                   void* samples, size_t frames);
QUELL_API quell_status quell_drain_planar(quell_suppressor* suppressor, quell_sample_type type,
                                          void* const* planes, size_t frames);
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

/* Every meter of the loaded library, starting with those three: "voice-probability", and so on.
 * Past the last, the name is NULL and the value NaN. */
QUELL_API const char* quell_meter_name(size_t index);
QUELL_API double quell_get_meter(const quell_suppressor* suppressor, size_t index);

#ifdef __cplusplus
}
#endif

#endif /* QUELL_QUELL_H_ */
