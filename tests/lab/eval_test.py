import os
import resource
import unittest
from pathlib import Path

from command import FLOAT, RATE, CommandTest, noise, noisy, speech, wav

BUILT_IN = ["seg_snr", "si_sdr", "stoi", "llr", "itakura_saito", "wss", "fidelity"]


class Eval(CommandTest):
    def setUp(self):
        super().setUp()
        for seed, name in enumerate(["a", "é b"]):
            self.write(f"clean/{name}.wav", wav(speech(2, seed=seed)))
            self.write(f"noisy/{name.upper()}.WAV", wav(noisy(2, seed=seed), bits=FLOAT))
        self.write("noise.wav", wav(noise(1, 16000), 16000))

    def test_enhancing_and_scoring_in_one_step_or_two_agree(self):
        direct = self.report("eval --clean clean --noisy noisy --preset li-2016")
        self.quell("enhance noisy out --preset li-2016")
        stored = self.report("eval --clean clean --enhanced out")
        for name in BUILT_IN:
            self.assertAlmostEqual(direct[name], stored[name], 9, name)
        self.assertEqual((direct["file_count"], direct["log_err"], direct["covl"]), (2, None, None))
        self.assertGreater(direct["si_sdr"], direct["systems"][0]["si_sdr"] + 3)

    def test_mixing_compares_estimators_and_gives_log_err(self):
        line = "eval --clean clean --noise noise.wav --snr -5 --estimator mmse,mcra"
        result = self.report(line, "--plot", "out.png")
        unprocessed, mmse, mcra = result["systems"]
        self.assertAlmostEqual(unprocessed["si_sdr"], -5, delta=0.3)
        self.assertEqual(result["log_err"], mmse["log_err"])
        self.assertNotEqual(mmse["log_err"], mcra["log_err"])
        self.assertLess(mmse["log_err"], 3)
        self.assertEqual(self.report(line, "--metrics", "si_sdr")["si_sdr"], mmse["si_sdr"])
        self.assertRegex(self.quell(line).stdout, rf"mcra +\| +{mcra['log_err']:.2f} ")
        self.assert_picture("out.png")

    def test_one_sentence_is_scored_at_every_snr(self):
        line = "eval --clean clean/a.wav --noise noise.wav --snr 0,5,10,15 --metrics si_sdr"
        rows = self.report(line)["systems"][0]["files"]
        self.assertEqual(
            [(row["noise"], row["snr"]) for row in rows],
            [("noise.wav", snr) for snr in (0, 5, 10, 15)],
        )
        for row in rows:
            self.assertAlmostEqual(row["si_sdr"], row["snr"], delta=0.3)
        self.assertIn("a.wav + noise.wav at 15 dB", self.quell(line, "--per-file").stdout)

    def test_a_lag_is_found_named_and_removed(self):
        lags = [0, 1, 160, -160, 7000, -1000]
        for lag in lags:
            self.write(f"one/{lag}.wav", wav(speech(3)))
            self.write(f"moved/{lag}.wav", wav([0] * lag + noisy(3)[max(-lag, 0) :]))
        result = self.report("eval --clean one --enhanced moved --metrics si_sdr")
        rows = {int(Path(row["path"]).stem): row for row in result["systems"][0]["files"]}
        for lag in lags:
            self.assertEqual(rows[lag]["lag_ms"], 1000 * lag / RATE)
            self.assertAlmostEqual(rows[lag]["si_sdr"], rows[0]["si_sdr"], delta=0.3)
        self.assertEqual(len(result["notes"]), len(lags) - 1)
        self.assertIn("moved/160.wav: it is 20.00 ms late", "\n".join(result["notes"]))

    def test_opus_is_scored_at_the_rate_of_its_partner(self):
        self.quell("enhance clean/a.wav a.opus --bypass")
        self.assertGreater(self.report("eval --clean clean/a.wav --enhanced a.opus")["si_sdr"], 20)

    @unittest.skipIf(os.getenv("QUELL_SANITIZED"), "a sanitizer needs unlimited address space")
    def test_running_out_of_memory_names_the_file(self):
        self.write("long.wav", wav([], size=600_000_000))
        os.truncate("long.wav", 44 + 600_000_000)
        self.refuses(
            "eval --clean long.wav --enhanced long.wav",
            "long.wav: out of memory",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
        )

    def test_channels_are_averaged_and_a_silent_one_has_no_vote(self):
        for name, sound in [("c.wav", speech(2)), ("n.wav", noisy(2))]:
            self.write(name, wav([x for left in sound for x in (left, 0)], channels=2))
        stereo = self.report("eval --clean c.wav --enhanced n.wav")
        mono = self.report("eval --clean clean/a.wav --enhanced noisy/A.WAV")
        self.assertAlmostEqual(stereo["stoi"], mono["stoi"], 3)

    def test_bad_pairs_are_named_and_the_rest_goes_on(self):
        good = wav(noisy(1))
        bad = {
            "lonely.wav": (good, None, "unpaired"),
            "stray.wav": (None, good, "unpaired"),
            "fast.wav": (good, wav(noisy(1), 16000), "unequal rates"),
            "wide.wav": (wav(noisy(1), channels=2), good, "unequal channels"),
            "quiet.wav": (wav([0] * RATE), good, "silent"),
            "nan.wav": (good, wav([*noisy(1), float("nan")], bits=FLOAT), "not a number"),
        }
        for name, (*contents, _) in bad.items():
            for folder, sound in zip(["clean", "noisy"], contents, strict=True):
                if sound:
                    self.write(f"{folder}/{name}", sound)
        result = self.report("eval --clean clean --noisy noisy", status=1)
        self.assertEqual((result["file_count"], len(result["errors"])), (2, len(bad)))
        for name, (_, _, cause) in bad.items():
            self.assertRegex("\n".join(result["errors"]), f"{name}: .*{cause}")
        self.refuses("eval --clean clean --noise clean/quiet.wav --snr 0", "quiet.wav", "silent")

    def test_a_short_file_is_left_out_of_stoi_with_a_note(self):
        self.write("short.wav", wav(noisy(2)[: RATE // 4]))
        result = self.report("eval --clean noisy/A.WAV --enhanced short.wav")
        self.assertIsNone(result["stoi"])
        self.assertRegex("\n".join(result["notes"]), "differs in length(.|\n)*stoi")

    def test_options_that_do_not_fit_are_refused(self):
        for options, word in [
            ("", "--noisy"),
            ("--noise noise.wav", "--snr"),
            ("--noise noise.wav --snr nan", "-60 to 60"),
            ("--enhanced noisy --low-cut 0", "as it is"),
            ("--noisy noisy --metrics covl", "--scorer"),
            ("--noisy noisy --metrics log_err", "--noise"),
        ]:
            self.refuses(f"eval --clean clean {options}", word, status=2)

    def test_a_scorer_gets_the_sounds_and_feeds_the_composites(self):
        scorer = self.scorer("processed.getnframes() / clean.getframerate()")
        result = self.report("eval --clean clean --enhanced clean", "--scorer", scorer)
        self.assertEqual(result["pesq"], 2)
        self.assertAlmostEqual(result["covl"], 1.594 + 0.805 * 2)
        self.assertAlmostEqual(result["jeon_covl"], 0.279 + 1.137 * 2)
        self.assertEqual([name for name in os.listdir() if name.startswith("quell-")], [])

    def test_li_et_al_are_reproduced(self):
        self.write("noises/Babble.wav", wav(noisy(2, seed=5)))
        self.refuses("reproduce li --clean clean --noise noises", "factory")
        self.write("noises/factory1.wav", wav(noise(2)))
        result = self.report("reproduce li --clean clean --noise noises --plot out.png")
        self.assertEqual(len(result["cells"]), 16)
        white = result["cells"][0]["regional"]
        self.assertAlmostEqual(white["log_err"], white["paper_log_err"], delta=0.4)
        self.assertEqual(len({row["log_err"] for row in result["ablations"]}), 5)
        self.assert_picture("out.png")

    def test_the_reference_pages_are_current(self):
        root = Path(__file__).parents[2]
        page = (root / "docs/settings.md").read_text()
        self.assertEqual(self.quell("settings").stdout, page, "quell settings > docs/settings.md")
        manual = (root / "lib/cli/quell.1").read_text().replace("\\-", "-")
        settings = {f"--{setting['name']}" for setting in self.report("settings")["settings"]}
        for command in ("enhance", "eval", "tune", "reproduce li", "reproduce jeon"):
            for line in self.quell(f"{command} --help").stdout.splitlines():
                if line.startswith("  --") and line.split()[0] not in settings:
                    self.assertIn(line.split()[0], manual)


if __name__ == "__main__":
    unittest.main()
