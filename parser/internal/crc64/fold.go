//go:build amd64 || arm64

package crc64

import "golang.org/x/sys/cpu"

var canFold = cpu.X86.HasPCLMULQDQ || cpu.ARM64.HasPMULL

// fold advances state over p, one or more whole strides, by carry-less multiplication.
//
//go:noescape
func fold(state *[stride]byte, p []byte, multipliers *[2]uint64)
