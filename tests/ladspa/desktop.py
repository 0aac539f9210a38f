"""A headless PipeWire and WirePlumber in a private folder, with null devices and no hardware."""

import json
import os
import subprocess
import time
from array import array
from pathlib import Path

RATE = 48000
QUANTUM = 2048  # long, so that a busy machine seldom misses a cycle
PATIENCE_SECONDS = 60

CONFIGURATION = {
    "pipewire/pipewire.conf.d/test.conf": f"""
        context.properties = {{
            support.dbus = false
            default.clock.rate = {RATE}
            default.clock.quantum = {QUANTUM}
            default.clock.min-quantum = {QUANTUM}
            default.clock.max-quantum = {QUANTUM}
        }}""",
    "wireplumber/main.lua.d/80-no-hardware.lua": """
        for _, monitor in ipairs({alsa_monitor, v4l2_monitor, libcamera_monitor}) do
            monitor.enable = function() end
        end
        default_access.properties["enable-flatpak-portal"] = false""",
    "wireplumber/bluetooth.lua.d/80-no-hardware.lua": "bluez_monitor.enable = function() end",
}


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.02)
    return result


class Desktop:
    def __init__(self, folder):
        self.folder = Path(folder)
        for name, text in CONFIGURATION.items():
            file = self.folder / "config" / name
            file.parent.mkdir(parents=True)
            file.write_text(text)
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": folder,
            "XDG_RUNTIME_DIR": folder,
            "XDG_CONFIG_HOME": f"{folder}/config",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        }
        self.processes = []

    def start(self, *command, **options):
        self.processes.append(subprocess.Popen(command, env=self.environment, **options))
        return self.processes[-1]

    def stop(self, process):
        self.processes.remove(process)
        with process:
            process.kill() if process.stdout else process.terminate()

    def run(self, *command):
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )

    def boot(self):
        self.start("pipewire")
        wait_for("PipeWire", lambda: self.run("pw-cli", "info", "0").returncode == 0)
        self.start("wireplumber")
        self.plug("speakers", "Audio/Sink")

    def shut_down(self):
        for process in self.processes[::-1]:
            self.stop(process)

    def plug(self, name, media_class):
        priority = 1000 if media_class == "Audio/Sink" else 2000  # as WirePlumber ranks sound cards
        properties = f"""factory.name=support.null-audio-sink node.name={name} object.linger=true
            media.class={media_class} audio.position=[MONO] priority.session={priority}
            session.suspend-timeout-seconds=1"""
        self.run("pw-cli", "create-node", "adapter", f"{{ {properties} }}")
        wait_for(name, lambda: f"{name}:" in self.run("pw-link", "--input").stdout)

    def unplug(self, name):
        self.run("pw-cli", "destroy", str(self.nodes()[name]["id"]))
        wait_for(f"{name} to go", lambda: name not in self.nodes())

    def objects(self):
        # Changes during the dump follow as further lists.
        return json.JSONDecoder().raw_decode(self.run("pw-dump").stdout)[0]

    def nodes(self, objects=None):
        found = (
            item for item in objects or self.objects() if item.get("type", "").endswith(":Node")
        )
        return {node["info"]["props"]["node.name"]: node for node in found}

    def links(self):
        """Pairs of node names, from output to input."""
        objects = self.objects()
        names = {node["id"]: name for name, node in self.nodes(objects).items()}
        links = (item["info"] for item in objects if item.get("type", "").endswith(":Link"))
        return {(names.get(x["output-node-id"]), names.get(x["input-node-id"])) for x in links}

    def link(self, output, destination):
        def is_linked():
            result = self.run("pw-link", output, destination)
            return result.returncode == 0 or "exists" in result.stderr

        wait_for(f"a link from {output} to {destination}", is_linked)

    def feed(self, name, file):
        """Plays a file into a null microphone."""
        player = self.start("pw-play", "--target=0", f"-P{{ node.name=to_{name} }}", file)
        self.link(f"to_{name}:output_MONO", f"{name}:input_MONO")
        return player

    def start_recorder(self, name, *options, channels=1):
        return self.start(
            *["pw-record", f"--rate={RATE}", f"--channels={channels}", "--format=s16"],
            *[f"-P{{ node.name={name} }}", *options, "-"],
            stdout=subprocess.PIPE,
        )


def read(recorder, samples):
    data = recorder.stdout.read(2 * samples)
    if len(data) < 2 * samples:
        raise EOFError("the recorder has stopped")
    return array("h", data)
