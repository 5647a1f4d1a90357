"""Writes the seeds of fuzz_export.c or fuzz_import.c: exchange_seeds.py export|import FOLDER."""

import sys
from pathlib import Path

from capture_seeds import seed

COMMANDS = 7
TIMES = "Start_Timestamp,End_Timestamp"
SHADERS = """pipeline_id,name,stage,workgroup_size,workgroup_x,workgroup_y,workgroup_z,\
shared_bytes,subgroup_size,registers,scratch_bytes,occupancy_pct,gpu_model,unit,units
1,blur,comp,64,8,8,1,100,32,40,4,100,rdna2,WGP,20
\fMax work-group size,Maximum global work size
1024,4096
"""
KERNELS = f"""Agent_Id,Kernel_Name,{TIMES},LDS_Block_Size,Scratch_Size,VGPR_Count,SGPR_Count,\
Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z
"Agent 1","blur",100,900,512,0,84,32,64,1,1,640,1,1
"GPU 0","f<a, b>",50,70,0,4,8,16,8,8,1,64,64,1
"""
AGENTS = """Node_Id,Logical_Node_Id,Agent_Type,Wave_Front_Size,Cu_Count,Name,Product_Name,Model_Name
1,1,GPU,32,60,gfx1030,Radeon,Vulkan
"""
COUNTERS = f"""Dispatch_Id,Agent_Id,Grid_Size,Kernel_Name,Workgroup_Size,Counter_Name,\
Counter_Value,{TIMES}
1,Agent 1,640,blur,64,SQ_WAVES,10.000000,100,900
1,Agent 1,640,blur,64,cs_invocations,6.4e+02,100,900
"""
STATISTICS = (
    "Name,Calls,TotalDurationNs,MinNs,MaxNs,StdDev\nblur,2,9,4,5,0.7\nMEMORY_COPY,1,1,1,1,0\n"
)
CALLS = f"Domain,Function,Correlation_Id,{TIMES}\nMARKER,a,1,2,3\nMARKER,a,1,4,5\nHIP,b,2,3,4\n"
RCP = """#API=OpenCL
#Application=/bin/a
#Device Hawaii Platform Vendor=AMD
Method, GlobalWorkSize, WorkGroupSize, Time, LocalMemSize, VGPRs, SGPRs, ScratchRegs, VALUBusy
blur__k1_Hawaii1, { 4096 1 1}, {256; 1; 1}, 1.5, 7040, 42, 64, 0, 80.50
a&nbsp;b&#35;_gfx900, NULL, NULL, NA, 0, NA, NA, NA, 1
, , , 0.1, , , , , 6
WriteBuffer, , , 0.2
"""
IMPORTS = {
    "run": (KERNELS, AGENTS, COUNTERS, STATISTICS),
    "counters": (COUNTERS,),
    "statistics": (STATISTICS, AGENTS),
    "calls": (CALLS, AGENTS),
    "copies": (f"Direction;{TIMES}\r\nUP;1;5\r\n", "", f"Kind,Operation,{TIMES}\nA,B,1,2\n"),
    "rcp": (RCP,),
    "v1": ('KernelName,gpu-id,grd,wgr,vgpr,sig,W,BeginNs,EndNs\n"k",0,64,8,4,0x0,2,5,9\n',),
    "quotes": (CALLS + 'MARKER,"{"a":\n "b", 1}",3,4,5\nHIP,"cut\nHIP,"c",4,0,0\n',),
}


def main():
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    if sys.argv[1] == "import":
        seeds = {name: "\f".join(files).encode() for name, files in IMPORTS.items()}
    else:
        seeds = {
            "run": seed(True) + b"\f" + SHADERS.encode(),
            "killed": seed(False, state="running"),
        }
    for name, files in seeds.items():
        for command in range(COMMANDS):
            (folder / f"{name}-{command}").write_bytes(bytes([command]) + files)


if __name__ == "__main__":
    main()
