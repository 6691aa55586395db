// Names that the oldest supported SPIRV-Headers lack. As macros, they suit the newer headers too.
#pragma once

#include <spirv/unified1/spirv.h>

#define SpvOpTypeUntypedPointerKHR 4417
#define SpvOpUntypedVariableKHR 4418
#define SpvOpUntypedAccessChainKHR 4419
#define SpvOpUntypedInBoundsAccessChainKHR 4420
#define SpvOpUntypedPtrAccessChainKHR 4423
#define SpvOpUntypedInBoundsPtrAccessChainKHR 4424
#define SpvOpUntypedArrayLengthKHR 4425
#define SpvOpUntypedPrefetchKHR 4426
#define SpvOpFmaKHR 4427
#define SpvOpTypeCooperativeMatrixKHR 4456
#define SpvOpCooperativeMatrixLoadKHR 4457
#define SpvOpCooperativeMatrixStoreKHR 4458
#define SpvOpCooperativeMatrixMulAddKHR 4459
#define SpvOpCooperativeMatrixLengthKHR 4460
#define SpvOpConstantCompositeReplicateEXT 4461
#define SpvOpSpecConstantCompositeReplicateEXT 4462
#define SpvOpCompositeConstructReplicateEXT 4463
#define SpvOpGroupNonUniformQuadAllKHR 5110
#define SpvOpGroupNonUniformQuadAnyKHR 5111
#define SpvOpTypeVectorIdEXT 5288
#define SpvOpCooperativeMatrixConvertNV 5293
#define SpvOpFDot2MixAcc32VALVE 6916
#define SpvOpFDot2MixAcc16VALVE 6917
#define SpvOpFDot4MixAcc32VALVE 6918
#define SpvOpRawAccessChainNV 5398
#define SpvOpArithmeticFenceEXT 6145

#define SpvExecutionModeQuadDerivativesKHR 5088
#define SpvExecutionModeRequireFullQuadsKHR 5089
#define SpvExecutionModeMaximallyReconvergesKHR 6023
#define SpvExecutionModeFPFastMathDefault 6028
#define SpvDecorationSaturatedToLargestFloat8NormalConversionEXT 4216
#define SpvFPEncodingBFloat16KHR 0
#define SpvFPEncodingFloat8E4M3EXT 4214
#define SpvFPEncodingFloat8E5M2EXT 4215
#define SpvFPFastMathModeAllowContractMask 0x10000
#define SpvFPFastMathModeAllowReassocMask 0x20000
