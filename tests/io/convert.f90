! FLAGS: -fconvert=big-endian
! OUTPUT: 0 0 0 4 0 0 1 2 0 0 0 4
program convert
  implicit none
  character :: bytes(12)

  open (10, file='record.dat', form='unformatted')
  write (10) 258
  close (10)
  open (10, file='record.dat', access='stream')
  read (10) bytes
  print '(*(i0, :, 1x))', iachar(bytes)
end program convert
