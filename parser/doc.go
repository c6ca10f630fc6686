// Package parser decodes Redis and Valkey dumps as a stream, and gives each
// key's size, encoding and counts in memory that does not grow with the data.
//
// [Reader.Entries] is a plain loop over the keys. [Reader.Scan] runs the
// caller's code on every core, and can hand out the values too.
//
// A dump is a header, records and a checksum. L is a length, S a string and T a
// time in milliseconds:
//
//	dump   = ("REDIS" 4 digits | "VALKEY" 3 digits) record... 0xFF CRC-64
//	record = opcode payload | type S(key) value
//
// Opcodes select a database, or give the next key's expiry, idle time or
// frequency. No record states its size, so the only way past a value is to walk
// it. Each layout has one walk, which finds the value's end, measures it and
// exports it, with more or less switched on.
package parser
