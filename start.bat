@echo off
rem Starts pbem on Windows. Double-click it.
setlocal
if not exist "%~dp0start.py" goto packed
set PYTHON=py
py -c "" >nul 2>nul || set PYTHON=python
%PYTHON% -c "" >nul 2>nul
if errorlevel 1 goto no_python
%PYTHON% "%~dp0start.py" %*
if errorlevel 1 goto failed
exit /b 0

:packed
echo Unpack the whole ZIP file first: right-click it, and choose Extract All.
goto failed
:no_python
echo pbem needs Python. Get it from https://www.python.org/downloads/ and start again.
:failed
pause
exit /b 1
