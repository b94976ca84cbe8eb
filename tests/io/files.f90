! Sequential, direct and stream files, positioning, and every answer of INQUIRE.
program files
  implicit none
  character(len=12) :: t(20)
  character(len=40) :: name
  integer :: a(6), i, lun, number, recl, length
  integer(8) :: nextrec, bytes, pos
  integer(2) :: short
  logical :: exist, opened
  logical(1) :: named, pending
  character :: byte(8)

  open (newunit=lun, file='direct.dat', access='direct', recl=24, status='replace')
  do i = 3, 1, -1
    write (lun, rec=i) [1, 2, 3, 4, 5, 6]*i
  end do
  read (lun, rec=2) a(6:1:-1)
  call describe(lun)
  close (lun)
  inquire (file='direct.dat', exist=exist, size=short)
  inquire (iolength=length) a, t(1), 1d0, (a(i), i = 1, 2)
  print *, a, exist, short, length, lun < 0

  open (10, file='text.dat', form='formatted', status='new', action='readwrite', blank='zero', &
       position='rewind', delim='quote', pad='no', decimal='comma', encoding='default', &
       round='nearest', sign='plus', recl=200, asynchronous='no')
  write (10, *) 'quoted', 1.5
  write (10, '(a)') '1 2', 'third'
  flush (10)
  call flush(10)
  call describe(10)
  backspace 10
  endfile 10
  rewind 10
  read (10, '(a5)') name
  read (10, '(i3)') i
  print *, name, i
  read (10, *, iostat=i) name
  print *, is_iostat_end(i)
  close (10, status='delete')
  inquire (file='text.dat', exist=exist)
  print *, exist

  open (11, file='big.dat', form='unformatted', convert='big_endian')
  write (11) 258
  close (11)
  open (11, file='big.dat', access='stream', status='old')
  read (11) byte
  inquire (11, pos=pos)
  read (11, pos=7) short
  print *, iachar(byte), pos, short
  call describe(11)
  inquire (12, exist=exist, opened=opened, number=number, access=t(1))
  print *, exist, opened, number, t(1)

contains

  subroutine describe(unit)
    integer, intent(in) :: unit
    t = '?'
    name = '?'
    inquire (unit, exist=exist, opened=opened, number=number, named=named, name=name, &
         nextrec=nextrec, recl=recl, size=bytes, pending=pending, access=t(1), action=t(2), &
         asynchronous=t(3), blank=t(4), convert=t(5), decimal=t(6), delim=t(7), direct=t(8), &
         encoding=t(9), form=t(10), formatted=t(11), pad=t(12), position=t(13), read=t(14), &
         readwrite=t(15), round=t(16), sequential=t(17), sign=t(18), stream=t(19), write=t(20))
    print *, exist, opened, number == unit, named, trim(name), nextrec, recl, bytes, pending
    print '(10a)', t
  end subroutine describe
end program files
