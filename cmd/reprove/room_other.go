//go:build !linux

package main

import "math"

// memoryRoom knows of no bound on this system.
func memoryRoom() uint64 { return math.MaxInt64 }
