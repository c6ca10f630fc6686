//go:build !amd64 && !arm64

package crc64

const canFold = false

func fold(*[stride]byte, []byte, *[2]uint64) {}
