
// What the runtime in the tensor crate calls. `Api` in its `linked/library.rs` describes each function.
// The macros that start with TENSOR_ are generated above.

static void *tensor_new_config(void) { return futhark_context_config_new(); }

static int tensor_configure(void *config, int setting, const char *text, size_t number) {
  switch (setting) {
  case 0: futhark_context_config_set_logging(config, number != 0); break;
  case 1: return futhark_context_config_set_tuning_param(config, text, number);
  case 2: futhark_context_config_set_cache_file(config, text); break;
#ifdef FUTHARK_BACKEND_multicore
  case 3:
    if (number > 4096) return 1;
    futhark_context_config_set_num_threads(config, (int) number);
    break;
#endif
#if defined(FUTHARK_BACKEND_opencl) || defined(FUTHARK_BACKEND_cuda)
  case 4: futhark_context_config_set_device(config, text); break;
#endif
#ifdef FUTHARK_BACKEND_opencl
  case 5: futhark_context_config_set_platform(config, text); break;
#endif
  }
  return 0;
}

static void *tensor_new_context(void *config) { return futhark_context_new(config); }

static void tensor_close(void *context, void *config) {
  if (context) futhark_context_free(context);
  futhark_context_config_free(config);
}

static char *tensor_take_error(void *context) { return futhark_context_get_error(context); }

static void tensor_free_error(char *message) { free(message); }

static void tensor_free_array(void *context, size_t type, void *array) {
  switch (type) {
#define X(index, name, ...) case index: futhark_free_##name(context, array); break;
    TENSOR_ARRAYS(X)
#undef X
  }
}

static void *tensor_new_array(void *context, size_t type, const void *cells, const int64_t *shape, bool lend) {
  void *array = NULL;
  switch (type) {
#if TENSOR_SHARES_MEMORY
#define X(index, name, ...) case index: \
    array = lend ? futhark_new_raw_##name(context, (void *) cells, __VA_ARGS__) \
                 : futhark_new_##name(context, cells, __VA_ARGS__); \
    break;
#else
#define X(index, name, ...) case index: array = futhark_new_##name(context, cells, __VA_ARGS__); break;
#endif
    TENSOR_ARRAYS(X)
#undef X
  }
  // A GPU reads the cells later, unless we wait.
  if (futhark_context_sync(context) != 0 && array) {
    tensor_free_array(context, type, array);
    return NULL;
  }
  return array;
}

static int tensor_read_array(void *context, size_t type, void *array, void *cells) {
  int status = 1;
  switch (type) {
#define X(index, name, ...) case index: status = futhark_values_##name(context, array, cells); break;
    TENSOR_ARRAYS(X)
#undef X
  }
  return futhark_context_sync(context) | status;
}

static const int64_t *tensor_shape(void *context, size_t type, void *array) {
  switch (type) {
#define X(index, name, ...) case index: return futhark_shape_##name(context, array);
    TENSOR_ARRAYS(X)
#undef X
  }
  return NULL;
}

static void *tensor_cells(void *context, size_t type, void *array) {
#if TENSOR_SHARES_MEMORY
  switch (type) {
#define X(index, name, ...) case index: return futhark_values_raw_##name(context, array);
    TENSOR_ARRAYS(X)
#undef X
  }
#endif
  return NULL;
}

static bool tensor_is_sole(void *context, void *array) {
#if TENSOR_COUNTS_REFERENCES
  // Every array starts with its block of memory, and every block with the address of its count. That
  // is null for memory that is lent or static.
  int *references = *(int **) array;
  return references && *references == 1;
#else
  return false;
#endif
}

static int tensor_call(void *context, size_t entry, uint64_t *outputs, const uint64_t *inputs) {
  return tensor_entries[entry](context, outputs, inputs);
}

const struct {
  void *(*new_config)(void);
  int (*configure)(void *, int, const char *, size_t);
  void *(*new_context)(void *);
  void (*close)(void *, void *);
  char *(*take_error)(void *);
  void (*free_error)(char *);
  void *(*new_array)(void *, size_t, const void *, const int64_t *, bool);
  int (*read_array)(void *, size_t, void *, void *);
  void (*free_array)(void *, size_t, void *);
  const int64_t *(*shape)(void *, size_t, void *);
  void *(*cells)(void *, size_t, void *);
  bool (*is_sole)(void *, void *);
  int (*call)(void *, size_t, uint64_t *, const uint64_t *);
} TENSOR_API = {
  tensor_new_config, tensor_configure, tensor_new_context, tensor_close, tensor_take_error,
  tensor_free_error, tensor_new_array, tensor_read_array, tensor_free_array, tensor_shape,
  tensor_cells, tensor_is_sole, tensor_call,
};
