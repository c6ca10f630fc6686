#include "textflag.h"

#define FOLD(V) VLD1.P 16(R1), [V10.B16]; VPMULL2 V8.D2, V.D2, V9.Q1; VPMULL V8.D1, V.D1, V.Q1; VEOR V9.B16, V.B16, V.B16; VEOR V10.B16, V.B16, V.B16

// func fold(state *[stride]byte, p []byte, multipliers *[2]uint64)
TEXT ·fold(SB), NOSPLIT, $0-40
	MOVD state+0(FP), R0
	MOVD p_base+8(FP), R1
	MOVD p_len+16(FP), R2
	MOVD multipliers+32(FP), R3
	ADD  $64, R0, R4
	VLD1 (R3), [V8.B16]
	VLD1 (R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1 (R4), [V4.B16, V5.B16, V6.B16, V7.B16]

loop:
	FOLD(V0); FOLD(V1); FOLD(V2); FOLD(V3); FOLD(V4); FOLD(V5); FOLD(V6); FOLD(V7)
	SUBS $128, R2
	BNE  loop
	VST1 [V0.B16, V1.B16, V2.B16, V3.B16], (R0)
	VST1 [V4.B16, V5.B16, V6.B16, V7.B16], (R4)
	RET
