! Failures that the program catches. Each result steers a distributed sum, so all ranks must have it.
program failures
  implicit none
  integer :: spread_out(12), a(10), i, k, status
!HPF$ DISTRIBUTE spread_out(BLOCK)
  character(len=60) :: message
  character(len=4) :: word

  open (10, file='missing.dat', status='old', iostat=status, iomsg=message)
  call report(status + len_trim(message))
  print '(a)', message

  open (10, status='scratch')
  write (10, '(a)') '1 2 3', '4 5', 'x'
  rewind 10
  a = -1
  message = 'untouched'
  read (10, *, iostat=status, iomsg=message) (a(i), i = 1, 4)
  print *, status, i, trim(message)
  rewind 10
  read (10, *, err=10) (a(i), i = 1, 10)
  print *, 'no error'
10 call report(100*i + sum(a))
  read (10, *, end=20, err=10) k, (a(i), i = 1, k)
  print *, 'no end'
20 rewind 10
  read (10, '(a)', advance='no', eor=30, size=k) word, word
  print *, 'no end of record'
30 call report(k)

  ! A READ that fails leaves a distributed array as it was.
  open (11, status='scratch', form='unformatted')
  write (11) (i*i, i = 1, 12)
  rewind 11
  do
    read (11, end=40) spread_out
  end do
40 print *, spread_out

  write (word, '(i8)', iostat=status) 1
  call report(status)
  word = '(?)'
  write (10, word, iostat=status) 1
  call report(status)
  write (huge(1_8), *, iostat=status, iomsg=message) 1
  print *, status, trim(message)

contains

  subroutine report(value)
    integer, intent(in) :: value
    spread_out = value
    print *, sum(spread_out)
  end subroutine report
end program failures
