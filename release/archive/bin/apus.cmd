@echo off
rem Runs Apus's command line. See docs\install.md.
setlocal

set "APUS_HOME=%~dp0.."
set "APUS_JAVA=java"
if defined JAVA_HOME set "APUS_JAVA=%JAVA_HOME:"=%\bin\java"

if "%~1"=="bench" goto lacking
if "%~2"=="embedded-service" goto lacking
if "%~2"=="kafka-to-postgres" goto lacking

rem A Java before 17 refuses this option.
"%APUS_JAVA%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1 || goto nojava

set "APUS_COLLECTOR=-XX:+UseParallelGC -XX:GCTimeRatio=19"
set | findstr /r /c:"^J[A-Z_]*OPT[A-Z]*=.*-XX:+Use[A-Za-z0-9]*GC\>" >nul && set "APUS_COLLECTOR="

set "APUS_LIBRARIES=%APUS_HOME%\lib\*"
set "APUS_MAIN=dev.apus.samples.Main"
if "%~1"=="sql" set "APUS_LIBRARIES=%APUS_HOME%\lib\sql\*;%APUS_LIBRARIES%"
if "%~1"=="sql" set "APUS_MAIN=dev.apus.samples.sql.SqlMain"

"%APUS_JAVA%" "@%APUS_HOME%\config\jvm.options" %APUS_COLLECTOR% %JAVA_OPTS% -cp "%APUS_LIBRARIES%" %APUS_MAIN% %*
exit /b %ERRORLEVEL%

:lacking
>&2 echo This archive lacks bench, embedded-service and kafka-to-postgres. Run them with ./apus in a checkout of Apus.
exit /b 2

:nojava
>&2 echo Apus needs Java 17 or later, and "%APUS_JAVA%" is missing or older. Install one, or correct JAVA_HOME.
exit /b 1
