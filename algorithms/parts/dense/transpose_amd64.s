#include "textflag.h"

// FOUR transposes four columns of the eight rows at SI and R8 into four rows at DI, and moves DI past those.
// Each register's upper half gets the row four further down, so that the shuffles stay within halves.
#define FOUR(offset) \
	VMOVUPS     offset(SI), X0                \
	VMOVUPS     offset(SI)(BX*1), X1          \
	VMOVUPS     offset(SI)(BX*2), X2          \
	VMOVUPS     offset(SI)(R9*1), X3          \
	VINSERTF128 $1, offset(R8), Y0, Y0        \
	VINSERTF128 $1, offset(R8)(BX*1), Y1, Y1  \
	VINSERTF128 $1, offset(R8)(BX*2), Y2, Y2  \
	VINSERTF128 $1, offset(R8)(R9*1), Y3, Y3  \
	VUNPCKLPS   Y1, Y0, Y4                    \
	VUNPCKHPS   Y1, Y0, Y5                    \
	VUNPCKLPS   Y3, Y2, Y6                    \
	VUNPCKHPS   Y3, Y2, Y7                    \
	VUNPCKLPD   Y6, Y4, Y0                    \
	VUNPCKHPD   Y6, Y4, Y1                    \
	VUNPCKLPD   Y7, Y5, Y2                    \
	VUNPCKHPD   Y7, Y5, Y3                    \
	VMOVUPS     Y0, (DI)                      \
	VMOVUPS     Y1, (DI)(AX*1)                \
	VMOVUPS     Y2, (DI)(AX*2)                \
	VMOVUPS     Y3, (DI)(R10*1)               \
	LEAQ        (DI)(AX*4), DI

// func transposeStrip(to, from []float32, toStride, fromStride, columns int)
TEXT ·transposeStrip(SB), NOSPLIT, $0-72
	MOVQ to_base+0(FP), DI
	MOVQ from_base+24(FP), SI
	MOVQ toStride+48(FP), AX
	MOVQ fromStride+56(FP), BX
	MOVQ columns+64(FP), CX
	SHLQ $2, AX
	SHLQ $2, BX
	LEAQ (AX)(AX*2), R10
	LEAQ (BX)(BX*2), R9
	LEAQ (SI)(BX*4), R8

next:
	FOUR(0)
	FOUR(16)
	ADDQ $32, SI
	ADDQ $32, R8
	SUBQ $8, CX
	JG   next
	VZEROUPPER
	RET
