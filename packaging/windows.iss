; Inno Setup's recipe for an installer that needs no admin rights. Run freeze.py first, then:
;   iscc /DVersion=0.1.0 /DBuild=cpu packaging\windows.iss

[Setup]
AppId=egoview
AppName=egoview
AppVersion={#Version}
DefaultDirName={autopf}\egoview
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DisableProgramGroupPage=yes
LicenseFile=..\LICENSE
UninstallDisplayIcon={app}\egoview-window.exe
OutputDir=..\dist
OutputBaseFilename=egoview-{#Version}-windows-{#Build}
SolidCompression=yes
; The CUDA build is too large for one file.
#if Build != "cpu"
DiskSpanning=yes
#endif

[InstallDelete]
; Libraries of an earlier version, or of the other build, must not stay behind.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\dist\egoview\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\egoview"; Filename: "{app}\egoview-window.exe"

[Run]
Filename: "{app}\egoview-window.exe"; Description: "Start egoview"; Flags: nowait postinstall skipifsilent
