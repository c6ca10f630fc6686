// Package crc64 computes the checksum that ends a dump: CRC-64/Jones,
// reflected, starting at zero, with no final inversion.
package crc64

import (
	"encoding/binary"
	"hash/crc64"
)

const (
	polynomial = 0x95AC9329AC4BC9B5
	stride     = 128 // bytes that the kernel folds at a time
)

var (
	table       = crc64.MakeTable(polynomial)
	multipliers = [2]uint64{power(8*stride + 63), power(8*stride - 1)}
)

// Update returns the checksum of the bytes behind crc followed by p.
func Update(crc uint64, p []byte) uint64 {
	if canFold && len(p) >= 2*stride {
		// Folding leaves one stride with the same remainder as all that it consumed.
		whole := len(p) &^ (stride - 1)
		state := [stride]byte(p)
		binary.LittleEndian.PutUint64(state[:], binary.LittleEndian.Uint64(p)^crc)
		fold(&state, p[stride:whole], &multipliers)
		crc, p = byTable(0, state[:]), p[whole:]
	}
	return byTable(crc, p)
}

// byTable undoes the two inversions that hash/crc64 makes.
func byTable(crc uint64, p []byte) uint64 {
	return ^crc64.Update(^crc, table, p)
}

// power returns x^n modulo the polynomial, reflected.
func power(n int) uint64 {
	v := uint64(1) << 63
	for range n {
		v = v>>1 ^ polynomial*(v&1)
	}
	return v
}
