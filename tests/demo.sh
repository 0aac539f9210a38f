#!/usr/bin/env bash
# demo.sh BUILD [IN OUT]: cleans IN, or speech with added noise, through gst-launch-1.0.
# Files reach the pipelines as descriptors, so that no name is read as pipeline syntax.
set -euo pipefail
export GST_PLUGIN_PATH=$1/gst LC_NUMERIC=C
decode=(filesrc location=/dev/fd/3 ! decodebin ! audioconvert ! audioresample)

fail() {
  echo "demo: $*" >&2
  exit 1
}

make_noisy_speech() {
  local word words=()
  for word in /usr/share/sounds/alsa/{Front,Rear,Side}_{Left,Right}.wav; do
    [[ -f $word ]] || fail "$word is missing: install alsa-utils, or give IN and OUT"
    words+=(filesrc "location=$word" ! wavparse ! speech.)
  done
  gst-launch-1.0 -q concat name=speech ! mix. "${words[@]}" \
    audiotestsrc wave=pink-noise volume=0.08 samplesperbuffer=4800 num-buffers=105 ! mix. \
    audiomixer name=mix ! audio/x-raw,format=S16LE,rate=48000,channels=1 ! wavenc ! \
    filesink location=/dev/fd/4 4>"$1"
}

# The level that a tenth of the file's 100 ms stretches stay under, digital silence aside.
noise_level() {
  gst-launch-1.0 -m "${decode[@]}" ! level ! fakesink 3<"$1" |
    sed -n 's/.* rms=([A-Za-z]*)[<{] *\([-0-9.e]*\).*/\1/p' | sort -g |
    awk '$1 > -200 { level[n++] = $1 } END { if (n) printf "%.1f", level[int(n / 10)] }'
}

if (($# == 1)); then
  mkdir -p "$1/demo"
  in=$1/demo/noisy.wav out=$1/demo/clean.wav
  make_noisy_speech "$in"
else
  in=$2 out=$3
fi
[[ -f $in && -r $in ]] || fail "cannot read $in"
[[ ! $in -ef $out ]] || fail "$out is the input: choose another name"
[[ ${out,,} == *.wav && ! -d $out ]] || fail "$out: the output is a WAV file, so end its name in .wav"

partial=$out.$$.partial
trap 'rm -f -- "$partial"' EXIT
gst-launch-1.0 -q "${decode[@]}" ! noisesuppress ! audioconvert ! wavenc ! \
  filesink location=/dev/fd/4 3<"$in" 4>"$partial" || fail "could not clean $in into $out"
mv -- "$partial" "$out"

printf 'Noisy:   %s\nCleaned: %s\n' "$in" "$out"
awk -v before="$(noise_level "$in")" -v after="$(noise_level "$out")" 'BEGIN {
  if (before == "" || after == "") print "There are no pauses with noise to measure."
  else printf "The noise in pauses fell by %.1f dB, from %s to %s dBFS.\n", before - after, before, after
}'
