mod bad_inputs;
mod changing_files;
mod interruption;
mod names;
mod sandbox;
mod searching;
mod story;
mod usage;
