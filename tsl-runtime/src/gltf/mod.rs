//! Models from glTF files.
