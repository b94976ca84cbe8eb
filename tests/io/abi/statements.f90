! One statement for each parameter block. Every string holds the name of its own field.
subroutine statements() bind(c)
  implicit none
  character(len=16) :: t(23), iomsg, records(3)
  integer, volatile :: number, iostat, newunit
  logical, volatile :: exist, opened, named
  integer(8), volatile :: nextrec, recl, pos, size

  iomsg = 'iomsg'
  records = 'internal_unit'
  t(1:8) = [character(16) :: 'access', 'action', 'asynchronous', 'blank', 'convert', 'decimal', &
       'delim', 'direct']
  t(9:16) = [character(16) :: 'encoding', 'file', 'form', 'formatted', 'name', 'pad', &
       'position', 'read']
  t(17:23) = [character(16) :: 'readwrite', 'round', 'sequential', 'sign', 'status', 'stream', &
       'unformatted']
  newunit = 1; number = 2; nextrec = 4; recl = 5; pos = 6; size = 7
  exist = .true.; opened = .false.; named = .true.

  open (newunit=newunit, recl=recl, access=t(1), action=t(2), asynchronous=t(3), blank=t(4), &
       convert=t(5), decimal=t(6), delim=t(7), encoding=t(9), file=t(10), form=t(11), pad=t(14), &
       position=t(15), round=t(18), sign=t(20), status=t(21))
  close (11, status=t(21), iostat=iostat, iomsg=iomsg)
  inquire (file=t(10), exist=exist, opened=opened, number=number, named=named, nextrec=nextrec, &
       recl=recl, pos=pos, size=size, access=t(1), action=t(2), asynchronous=t(3), blank=t(4), &
       convert=t(5), decimal=t(6), delim=t(7), direct=t(8), encoding=t(9), form=t(11), &
       formatted=t(12), name=t(13), pad=t(14), position=t(15), read=t(16), readwrite=t(17), &
       round=t(18), sequential=t(19), sign=t(20), stream=t(22), unformatted=t(23))
  t(1) = 'format'
  t(2) = 'advance'
  read (12, t(1), advance=t(2), size=size, pos=pos, blank=t(4), decimal=t(6), pad=t(14), &
       round=t(18))
  write (records, *, delim=t(7), sign=t(20))
end subroutine statements
