! GNU's intrinsics for files and dates.
program gnu_files
  implicit none
  character :: c
  character(len=24) :: text
  integer :: status, values(13), parts(9)

  open (10, file='letters.txt')
  write (10, '(a)') 'abcdef'
  call fseek(10, 2, 0, status)
  call fgetc(10, c)
  print *, status, c, ftell(10), isatty(10)
  call fseek(10, 0, 2)
  status = fputc(10, 'z')
  close (10)
  status = stat('letters.txt', values)
  print *, status, values(8), stat('missing.txt', values) /= 0
  print *, access('letters.txt', 'rw'), access('missing.txt', ' ') /= 0

  call gmtime(1000000000, parts)
  print *, parts
  call ltime(1000000000, parts)
  call itime(values(1:3))
  call fdate(text)
  call sleep(0)
  print *, parts, values(1) < 24, len_trim(text), mclock() >= 0
  call getlog(text)
  print *, text, ran(3)
end program gnu_files
