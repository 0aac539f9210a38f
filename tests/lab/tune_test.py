import os
import shutil
import subprocess
import unittest
from pathlib import Path

from command import CommandTest, chunk, noise, noisy, speech, wav

TUNE = "tune --clean clean --noise noise.wav --snr 5 --estimator imcra --name room"
TWO = "--parameters noise-smoothing,snr-smoothing"


def one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


class Tune(CommandTest):
    def setUp(self):
        super().setUp()
        for seed in range(3):
            self.write(f"clean/{seed}.wav", wav(speech(1.5, seed=seed)))
        self.write("noise.wav", wav(noise(3)))
        self.write("noisy.wav", wav(noisy(1)))

    def test_it_helps_and_is_the_same_on_one_core(self):
        line = f"{TUNE} --preset jeon-babble --max-evaluations 40"
        result = self.report(line)
        self.assertGreater(result["score_after"], result["score_before"])
        self.assertEqual((result["searched"]["sentences"], result["held_out"]["sentences"]), (2, 1))
        self.assertEqual((len(result["parameters"]), result["evaluations"]), (5, 40))
        self.assertEqual(self.report(line, preexec_fn=one_core), result)
        used = self.report("eval --clean clean --noise noise.wav --snr 5 --preset room")
        self.assertEqual(used["systems"][1]["settings"], result["settings"])

    def test_it_takes_pairs_and_searches_around_the_defaults_of_the_default_estimator(self):
        for seed in range(3):
            self.write(f"pairs/{seed}.wav", wav([0] * 80 + noisy(1.5, seed=seed)))
        result = self.report("tune --clean clean --noisy pairs --name room --max-evaluations 80")
        self.assertGreater(result["searched"]["after"], result["searched"]["before"])
        aligned = self.report("eval --clean clean/0.wav --enhanced pairs/0.wav")["fidelity"]
        self.assertAlmostEqual(result["searched"]["unprocessed"], aligned, delta=1)
        self.assertIn("10.00 ms late", result["notes"][0])
        self.refuses("tune --clean clean --name room", "--noisy", status=2)

    def test_the_searches_agree_and_the_plot_changes_nothing(self):
        line = f"{TUNE} --parameters noise-offset --search"
        grid, *others = (self.report(f"{line} {name}") for name in ("grid", "jeon", "fast"))
        self.assertIn(grid["evaluations"], (50, 51))
        for other in others:
            self.assertGreater(other["searched"]["after"], 0.995 * grid["searched"]["after"])
        line = f"{TUNE} {TWO} --search jeon"
        self.assertEqual(self.report(f"{line} --plot out.png"), self.report(line))
        self.assert_picture("out.png")

    def test_one_recording_is_cut_into_sentences(self):
        self.write("long.wav", wav(speech(6)))
        result = self.report(TUNE.replace("clean clean", "clean long.wav"), "--max-evaluations=5")
        self.assertAlmostEqual(result["searched"]["seconds"] + result["held_out"]["seconds"], 6)
        self.refuses(TUNE.replace("clean clean", "clean noisy.wav"), "noisy.wav", "too little")

    def test_it_says_when_it_did_not_help(self):
        text = self.quell(
            f"{TUNE} {TWO} --max-evaluations 3", "--scorer", self.scorer(2), "--objective=pesq"
        )
        self.assertIn("did not help", text.stdout)

    def test_other_presets_stay_and_a_bad_file_is_not_touched(self):
        self.write("mine.prs", b"# by hand\r\n[hall]\r\nlow-cut = 80\r\n")
        self.quell(f"{TUNE} --max-evaluations 2 --out mine.prs")
        names = [row["name"] for row in self.report("presets --preset-file mine.prs")["presets"]]
        self.assertLessEqual({"hall", "room", "li-2016"}, set(names))
        self.refuses(f"{TUNE} --out noise.wav", "noise.wav")
        self.assertEqual(Path("noise.wav").read_bytes(), wav(noise(3)))

    def test_what_cannot_work_is_refused_at_once(self):
        self.refuses(f"{TUNE} --search grid", "312500000", status=2)
        self.refuses(f"{TUNE} --objective covl", "--scorer", status=2)
        self.refuses(f"{TUNE} --objective wss", "distance", status=2)
        self.refuses(f"{TUNE} --parameters regional-low", "imcra ignores it", status=2)
        self.refuses(TUNE.replace("room", "'my room'"), "my room", status=2)

    def test_a_failing_scorer_stops_the_run(self):
        for answer, words in [
            ("sys.exit(3) if count == 2 else 1", "ended without an answer"),
            ("'very good'", '"very good", which is not one number'),
            ("'inf'", "not one number"),
            ("'nan'", "answered nan"),
        ]:
            self.refuses(f'{TUNE} --scorer "{self.scorer(answer)}"', words)
        self.refuses(f"{TUNE} --scorer 'no-such-scorer; touch made'", "no-such-scorer")
        self.assertFalse(Path("made").exists() or list(Path().rglob("*.prs")))

    def test_ctrl_c_writes_the_best_so_far(self):
        interrupt = "(os := __import__('os')).kill(os.getppid(), 2)"
        scorer = self.scorer(f"count == 30 and {interrupt} or 1 + count / 100")
        line = f"{TUNE} --search jeon --objective pesq"
        result = self.report(line, "--scorer", scorer, status=130, preexec_fn=one_core)
        self.assertTrue(result["interrupted"])
        self.assertLess(result["evaluations"], 20)
        self.assertGreater(result["searched"]["after"], result["searched"]["before"])
        self.quell("enhance noisy.wav out.wav --preset room")

    def test_jeon_et_al_are_reproduced(self):
        for seed, name in enumerate(["babble", "destroyerops", "volvo", "white"]):
            self.write(f"noises/{name}.wav", wav(noise(1, seed=seed)))
        result = self.report("reproduce jeon --clean clean --noise noises --search fast")
        self.assertEqual(result["noises"][1]["noise"], "destroyerops")
        self.assertGreater(result["mean_gain_percent"][0], 0)

    @unittest.skipUnless(os.getenv("QUELL_LAUNCH") and shutil.which("gst-launch-1.0"), "no element")
    def test_the_launch_line_works(self):
        for out in ([], ["--out", 'it\'s "a" $file!.prs']):
            result = self.report(f"{TUNE} --max-evaluations 9 --low-cut {len(out)}", *out)
            subprocess.run(result["launch_line"], shell=True, check=True, stdout=subprocess.DEVNULL)
            self.quell(
                "enhance noisy.wav out.wav --preset room --preset-file", result["preset_file"]
            )
            command, element = (Path(name).read_bytes() for name in ("out.wav", "clean.wav"))
            self.assertEqual(chunk(command, b"data"), chunk(element, b"data"))


if __name__ == "__main__":
    unittest.main()
