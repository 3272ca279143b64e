package main

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// memoryRoom returns the bytes that the machine, its container and ulimit leave for the heap and stacks.
func memoryRoom() uint64 {
	room := uint64(math.MaxInt64)
	if machine := new(syscall.Sysinfo_t); syscall.Sysinfo(machine) == nil {
		room = uint64(machine.Totalram) * uint64(machine.Unit) //nolint:unconvert // it is narrower on some platforms
	}
	if container, ok := firstNumber("/sys/fs/cgroup/memory.max"); ok {
		room = min(room, container)
	}
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) == nil {
		room = min(room, limit.Cur-limit.Cur/8)
	}
	// Go reserves about 700 MB of address space before it allocates anything.
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < math.MaxInt64 {
		pages, _ := firstNumber("/proc/self/statm")
		room = min(room, limit.Cur-pages*uint64(os.Getpagesize()))
	}
	return room
}

func firstNumber(path string) (n uint64, ok bool) {
	text, _ := os.ReadFile(path) // a missing file has no number
	_, err := fmt.Sscan(string(text), &n)
	return n, err == nil
}
