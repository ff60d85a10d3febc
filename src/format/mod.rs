//! Pattern files: one module per format, and telling them apart.
