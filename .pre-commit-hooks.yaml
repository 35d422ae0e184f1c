# It runs the tf-tidy that is installed, so that nobody compiles anything to commit.
- id: tf-tidy
  name: tf-tidy
  description: Finds faults in TensorFlow graphs.
  language: system
  entry: tf-tidy check --force-exclude
  files: (?i)\.(pb|pbtxt|meta|mlir)(\.gz)?$
  require_serial: true # It checks files in parallel by itself.
