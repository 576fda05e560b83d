// Package record holds the event log of a run and folds it into the one value that every report renders.
//
// The fold reads no clock, file or variable, so the same log always gives the same record.
// A task with no final event has not passed.
package record

// Format is the version of the event log, the run folder and state.json.
const Format = 1
