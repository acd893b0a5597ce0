@echo off
rem Runs an installed Sieve on Windows.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"
if defined JAVA_HOME if not exist "%JAVA%" goto missing
if not defined JAVA_HOME where /q java || goto missing

"%JAVA%" -XX:+UseSerialGC -Xms32m --enable-native-access=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED ^
  -Dio.netty.tryReflectionSetAccessible=true -Dio.netty.allocator.type=pooled -Dio.netty.leakDetection.level=disabled ^
  %JAVA_OPTS% -cp "%~dp0..\lib\sieve.jar" dev.sieve.cli.Main %*
exit /b %ERRORLEVEL%

:missing
echo sieve: no Java found; install Java 17 or later, or set JAVA_HOME to it 1>&2
exit /b 1
