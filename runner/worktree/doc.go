// Package worktree makes every git call of omk-ci: it reads the user's repository (Source), keeps a
// run's trees and commits in a private one (Repo), and lends out pooled checkouts of them (Slot).
//
// Nothing that a worker can write is believed. Git never runs in a slot and a slot's .git is never
// read: what changed is told by the change time of each file, which no process can set.
//
// A task usually starts no git process. Trees are edited and objects written in this process, and
// two long-lived git commands read objects and print patches. Files have the bytes of their
// blobs, with the line ends that .gitattributes asks for. No filter or setting of the user's applies.
// LFS pointers and submodules are filled in from what the user's repository has on disk.
//
// Ids are hex strings. A Source and a Repo are safe for concurrent use; a Slot belongs to its holder.
package worktree
