@echo off
rem Double-click this file to start MT Workbook. It finds a Python, and runs start.py with it.
setlocal
if not exist "%~dp0start.py" goto not_unpacked

set "PYTHON="
call :try py -3
call :try python
call :try python3
for /d %%F in ("%LocalAppData%\Programs\Python\Python3*" "%ProgramFiles%\Python3*") do call :try "%%~F\python.exe"
for %%F in (anaconda3 miniconda3 miniforge3) do call :try "%UserProfile%\%%F\python.exe"
if not defined PYTHON goto no_python

%PYTHON% "%~dp0start.py" %*
if not "%errorlevel%"=="0" goto failed
rem Leave time to read the last lines before the window closes.
if "%~1"=="" timeout /t 15 2>nul
exit /b 0

:try
rem Run it to find out: Windows has a python.exe that only advertises the Microsoft Store.
if defined PYTHON exit /b
call %* -c "import tomllib" <nul >nul 2>nul
if "%errorlevel%"=="0" set PYTHON=%*
exit /b

rem Code page 65001 is UTF-8. The space after Japanese keeps other code pages from joining two lines.
:not_unpacked
chcp 65001 >nul
echo start.py is not next to this file. Right-click the zip file, choose Extract All,
echo and double-click start.bat in the new folder.
echo zipファイルを右クリックして「すべて展開」を選び、できたフォルダーの start.bat をダブルクリックしてください。 
goto failed

:no_python
chcp 65001 >nul
echo MT Workbook needs Python 3.11 or newer, and found none that runs.
echo Install it from https://www.python.org/downloads/ or ask your IT department. Then try again.
echo Python 3.11以降が見つかりません。上のアドレスからインストールするか、情報システム部門に相談してください。 

:failed
pause
exit /b 1
