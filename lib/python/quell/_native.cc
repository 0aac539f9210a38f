// The module `quell._native`: the public C++ API, as plainly as Python can take it. `_native.pyi`
// has the signatures, and the package's Python files do the rest.
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <exception>
#include <memory>
#include <mutex>
#include <new>

#include "quell/presets.h"
#include "quell/suppressor.h"

namespace quell::python {
namespace {

struct Stream {
  Suppressor suppressor;
  int channels = 0;
  std::mutex mutex;  // without the GIL, two threads could be in the audio path at once
};

// Thrown once Python's own exception is set.
struct PythonError {};

template <typename... Values>
void Parse(PyObject* arguments, const char* format, Values*... values) {
  if (PyArg_ParseTuple(arguments, format, values...) == 0) throw PythonError();
}

// Parses arguments that start with a stream.
template <typename... Values>
Stream& ParseStream(PyObject* arguments, const char* format, Values*... values) {
  PyObject* capsule = nullptr;
  Parse(arguments, format, &capsule, values...);
  void* stream = PyCapsule_GetPointer(capsule, "quell");
  if (stream == nullptr) throw PythonError();
  return *static_cast<Stream*>(stream);
}

struct Buffer : Py_buffer {
  Buffer() : Py_buffer{} {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(this); }

  AudioBlock Block(int type, int channels) const {
    return {static_cast<SampleType>(type), static_cast<std::size_t>(len / itemsize / channels), buf,
            nullptr};
  }
};

template <typename Call>
PyObject* OnAudioPath(Stream& stream, Call call) {
  PyThreadState* thread = PyEval_SaveThread();
  stream.mutex.lock();
  const Status status = call();
  stream.mutex.unlock();
  PyEval_RestoreThread(thread);
  if (status != Status::kOk) throw Error(status, "the block does not fit the stream");
  Py_RETURN_NONE;
}

template <typename Items, typename Convert>
PyObject* NewList(const Items& items, Convert convert) {
  std::unique_ptr<PyObject, decltype(&Py_DecRef)> list(PyList_New(items.size()), Py_DecRef);
  if (!list) throw PythonError();
  for (Py_ssize_t index = 0; const auto& item : items) {
    PyObject* converted = convert(item);
    if (converted == nullptr) throw PythonError();
    PyList_SET_ITEM(list.get(), index++, converted);
  }
  return list.release();
}

PyObject* Create(PyObject* /*arguments*/) {
  return PyCapsule_New(new Stream, "quell", [](PyObject* capsule) {
    delete static_cast<Stream*>(PyCapsule_GetPointer(capsule, "quell"));
  });
}

PyObject* Configure(PyObject* arguments) {
  StreamFormat format;
  Stream& stream = ParseStream(arguments, "Oii", &format.rate, &format.channels);
  stream.suppressor.Configure(format);
  stream.channels = format.channels;
  return Py_BuildValue("nn", stream.suppressor.delay(), stream.suppressor.hop());
}

PyObject* Process(PyObject* arguments) {
  int type = 0;
  Buffer input;
  Buffer output;
  Stream& stream = ParseStream(arguments, "Oiy*w*", &type, &input, &output);
  return OnAudioPath(stream, [&] {
    return stream.suppressor.Process(InputBlock::Of(input.Block(type, stream.channels)),
                                     output.Block(type, stream.channels));
  });
}

PyObject* Drain(PyObject* arguments) {
  int type = 0;
  Buffer output;
  Stream& stream = ParseStream(arguments, "Oiw*", &type, &output);
  return OnAudioPath(stream,
                     [&] { return stream.suppressor.Drain(output.Block(type, stream.channels)); });
}

template <void (Suppressor::*kDiscard)() noexcept>
PyObject* Discard(PyObject* arguments) {
  Stream& stream = ParseStream(arguments, "O");
  return OnAudioPath(stream, [&] {
    (stream.suppressor.*kDiscard)();
    return Status::kOk;
  });
}

PyObject* Set(PyObject* arguments) {
  const char* name = nullptr;
  const char* text = nullptr;
  Stream& stream = ParseStream(arguments, "Oss", &name, &text);
  stream.suppressor.Parse(name, text);
  Py_RETURN_NONE;
}

PyObject* Get(PyObject* arguments) {
  const char* name = nullptr;
  const Stream& stream = ParseStream(arguments, "Os", &name);
  return PyFloat_FromDouble(stream.suppressor.Get(Describe(name).id));
}

PyObject* ReadMeters(PyObject* arguments) {
  const Meters meters = ParseStream(arguments, "O").suppressor.meters();
  return Py_BuildValue("ddd", meters.voice_probability, meters.noise_level, meters.snr);
}

PyObject* ApplyPreset(PyObject* arguments) {
  const char* name = nullptr;
  const char* file = nullptr;
  Stream& stream = ParseStream(arguments, "Osy", &name, &file);
  stream.suppressor.SetAll(LoadPreset(name, file));
  Py_RETURN_NONE;
}

PyObject* Presets(PyObject* arguments) {
  const char* file = nullptr;
  Parse(arguments, "y", &file);
  return NewList(ListPresets(file), [](const Preset& preset) {
    return Py_BuildValue("sy", preset.name.c_str(), preset.comment.c_str());
  });
}

PyObject* SettingsTable(PyObject* /*arguments*/) {
  return NewList(AllSettings(), [](const SettingInfo& info) {
    PyObject* choices = NewList(
        info.choices, [](const Choice& choice) { return PyUnicode_FromString(choice.name); });
    return Py_BuildValue("sidddssN", info.name, static_cast<int>(info.type), info.min, info.max,
                         info.default_value, info.unit, info.description, choices);
  });
}

PyObject* LibraryVersion(PyObject* /*arguments*/) { return PyUnicode_FromString(Version()); }

// No C++ exception may unwind through the interpreter.
template <PyObject* (*kFunction)(PyObject*)>
PyObject* Translating(PyObject* /*module*/, PyObject* arguments) {
  try {
    return kFunction(arguments);
  } catch (const PythonError&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  } catch (const std::exception& error) {
    return PyErr_Format(PyExc_ValueError, "%s", error.what());
  }
}

template <PyObject* (*kFunction)(PyObject*)>
constexpr PyMethodDef Method(const char* name) {
  return {name, Translating<kFunction>, METH_VARARGS, nullptr};
}

PyMethodDef methods[] = {
    Method<Create>("create"),
    Method<Configure>("configure"),
    Method<Process>("process"),
    Method<Drain>("drain"),
    Method<Discard<&Suppressor::Flush>>("flush"),
    Method<Discard<&Suppressor::Reset>>("reset"),
    Method<Set>("set"),
    Method<Get>("get"),
    Method<ReadMeters>("meters"),
    Method<ApplyPreset>("load_preset"),
    Method<Presets>("presets"),
    Method<SettingsTable>("settings"),
    Method<LibraryVersion>("version"),
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    "quell._native",
    nullptr,
    -1,
    methods,
    nullptr,
    nullptr,
    nullptr,
    nullptr,
};

}  // namespace
}  // namespace quell::python

PyMODINIT_FUNC PyInit__native() {
  PyObject* module = PyModule_Create(&quell::python::definition);
  if (module != nullptr &&
      PyModule_AddIntConstant(module, "MAX_CHANNELS", quell::kMaxChannels) < 0) {
    Py_CLEAR(module);
  }
  return module;
}
