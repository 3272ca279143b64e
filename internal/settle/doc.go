// Package settle checks proof files: it schedules their claims and returns a verdict on each.
//
// A verdict is Proved only on the strength of a theorem, and does not
// depend on how many workers there are. Nothing here prints; package report does.
package settle
