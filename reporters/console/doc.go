// Package console shows a run to people: a live view on a terminal, plain lines in a CI log, and a summary.
//
// Nothing that a worker, test or spec wrote reaches the stream as a terminal escape or a workflow command.
package console
